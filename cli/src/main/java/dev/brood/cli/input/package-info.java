/**
 * The one reader of every command: it turns files into batches of records and their keys.
 *
 * <p>The package {@code text} cuts a file into runs of whole lines. A source from {@code lines} or
 * {@code table} makes a batch of {@code records} of each run, and {@link
 * dev.brood.cli.input.Pipeline} takes the batches through a command's steps on several cores. The
 * package {@code log} finds the part of a growing file that is new. Where input has two plausible
 * readings, the reader stops and names the option that decides.
 */
package dev.brood.cli.input;
