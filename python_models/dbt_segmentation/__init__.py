"""The Python side of the dbt package `segmentation`."""
