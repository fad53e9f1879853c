"""The Combiner, its results and its yardsticks in hindsight."""
