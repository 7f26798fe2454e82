/** The suites that {@code bench/run} starts. Each chooses its benchmarks and writes one page. */
package dev.brood.bench;
