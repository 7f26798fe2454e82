package dev.brood.server.command.transfer;

/**
 * The positions of SCANDUMP and LOADCHUNK, which stay below 2^53 for JavaScript's sake.
 *
 * <pre>
 * bits 0-38   1 + the bytes sent after the first chunk, as in RedisBloom
 * bit  39     set on the last chunk
 * bits 40-52  the dump's number, since a pooled client may go on over another connection
 * </pre>
 */
final class Position {
  static final int DUMP_NUMBERS = 1 << 13;

  /** A filter file's magic number, which alone is a dump's first chunk. */
  static final byte[] MAGIC = {(byte) 0x89, 'B', 'R', 'O', 'O', 'D', '\r', '\n'};

  private static final long LAST = 1L << 39;

  private Position() {}

  static long of(int dump, long sent, boolean last) {
    return (long) dump << 40 | (last ? LAST : 0) | (1 + sent);
  }

  static long dump(long position) {
    return position >>> 40;
  }

  static long sent(long position) {
    return (position & (LAST - 1)) - 1;
  }

  static boolean isLast(long position) {
    return (position & LAST) != 0;
  }
}
