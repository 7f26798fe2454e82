/**
 * How keys are made, filters are filled and work is timed. A {@code Contest} times each {@code
 * Case} of a suite, and a {@code Feature} times one call beside its yardstick. Both run a {@code
 * Task} in short {@code Turn}s, and leave their samples in {@code Figures}.
 */
package dev.brood.bench.measure;
