"""Candidate search. Similarity only proposes; a judge decides."""
