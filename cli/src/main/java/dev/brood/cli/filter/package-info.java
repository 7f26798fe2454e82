/**
 * The commands on filter files: build, check, add, remove, merge and info.
 *
 * <p>{@code KeyConversion} turns keys into hashes, which reach a filter through a chain of {@code
 * HashSink}s. A build with no estimate counts them ({@code HashCounter}) and keeps them on disk
 * ({@code HashSpool}), may leave out repeats ({@code FirstCopies}), and adds them in large blocks
 * ({@code BlockAdder}).
 */
package dev.brood.cli.filter;
