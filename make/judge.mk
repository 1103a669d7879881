# Training and measuring the local judge. These need the reference corpora beside the project.
CORPORA ?= ../shared/corpora
LOCAL_JUDGE := services/curator/signalforge_curator/local
LABELLED := $(addprefix $(CORPORA)/,follow-ups.jsonl look-alikes.jsonl haystack.jsonl rumours.jsonl) \
	build/week-tech.jsonl --within-day $(CORPORA)/same-day.jsonl --within-day $(CORPORA)/headlines.jsonl
TRAIN := SIGNALFORGE_HOME=build/home $(BIN)/signalforge train $(LABELLED)

.PHONY: train cross-validate

train: build/week-tech.jsonl
	$(TRAIN) --output $(LOCAL_JUDGE)/weights.json
	$(BIN)/python -m signalforge_lab.training.changes $(CORPORA) --output $(LOCAL_JUDGE)/developments.json

cross-validate: build/week-tech.jsonl
	$(TRAIN) --cross-validate
	$(BIN)/python -m signalforge_lab.training.changes $(CORPORA)

build/week-tech.jsonl: lab/labels/week-tech.stories.json | setup
	@mkdir -p build
	$(BIN)/python -m signalforge_lab.labelled $(CORPORA)/week-tech.jsonl $< > $@
