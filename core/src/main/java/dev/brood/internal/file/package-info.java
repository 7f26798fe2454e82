/**
 * The container that everything saved is framed in: a header, checksummed sections, an index and a
 * footer. It is written to a stream, and read from a stream or in place. What the sections hold is
 * up to each structure's codec.
 */
package dev.brood.internal.file;
