/**
 * The one reader of every command: it turns files into batches of records and their keys.
 *
 * <p>A file passes through {@code Compression} and {@code Encoding}, and {@code LineReader} cuts it
 * into batches of whole lines. A {@code RecordSource} for lines, JSON or a table finds each
 * record's key, and {@link dev.brood.cli.input.Pipeline} takes the batches through a command's
 * steps on several cores. Where input has two plausible readings, the reader stops and names the
 * option that decides.
 */
package dev.brood.cli.input;
