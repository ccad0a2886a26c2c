"""What each dbt Python model does: frames in, one frame out, on any engine."""
