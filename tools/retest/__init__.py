"""Run the chapters again in other conditions: other seeds, and newer libraries."""
