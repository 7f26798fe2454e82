/** Measures the bucket filter for {@code docs/published-figures.md}. Nothing here is timed. */
package dev.brood.bench.published;
