/**
 * {@code brood dedup}. docs/architecture/dedup.md follows one line through it.
 *
 * <ul>
 *   <li>The options are in {@code DedupCommand}, {@code Destination} and {@code ExceptOptions}.
 *   <li>A {@code DedupRun} takes the input through a {@code Sieve}, which asks the {@code
 *       SeenLines} of its mode: a {@code DigestSet}, a {@code DigestWindow} or a {@code
 *       LineFilter}.
 *   <li>A {@code DedupState} holds those lines, with {@code Fragments}, a {@code Receipt} for each
 *       output and a position in each log. {@code StateFormat} has its bytes.
 *   <li>{@code OutputFiles} and {@code StateFile} commit the outputs and the state together.
 * </ul>
 */
package dev.brood.cli.dedup;
