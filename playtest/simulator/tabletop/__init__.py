"""Games that are written as rules alone, with `playtest.tabletop`. docs/architecture.md says how they run."""
