"""`twostep predict`: the recommended model, trained on a whole cohort and applied to new samples."""
