# Training and measuring the local judge. These need the reference corpora beside the project.
CORPORA ?= ../shared/corpora

.PHONY: train evaluate evaluate-taste

# Each slow step keeps its result in build/training. Remove that folder to start afresh.
train: setup
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/python -m signalforge_lab.training.shipping $(CORPORA) lab/labels build/training

evaluate: setup
	$(BIN)/python -m signalforge_lab.benchmarks.briefs $(CORPORA)

evaluate-taste: setup
	$(BIN)/python -m signalforge_lab.benchmarks.taste $(CORPORA)
