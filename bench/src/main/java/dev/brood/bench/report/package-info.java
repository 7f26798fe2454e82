/** Turns figures into the Markdown pages of {@code docs/results}. */
package dev.brood.bench.report;
