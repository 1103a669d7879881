"""Step 5: freezing a decided edition into the materials of its brief."""
