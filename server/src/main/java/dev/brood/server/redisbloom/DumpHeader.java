package dev.brood.server.redisbloom;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The first chunk of a BF dump, which describes its chain of Bloom filters. It has no checksum, so
 * each field is checked against the others: a wrong one would hide stored items.
 */
public final class DumpHeader {
  /** The part before the sub-filters. */
  public static final int FIXED_BYTES = 20;

  private static final int SUB_FILTER_BYTES = 53;
  private static final int COUNT_AT = 8;
  private static final int KNOWN_FLAGS = 15;
  private static final int WIDE_HASH = 4;
  private static final int NONSCALING = 8;
  private static final int MAX_EXPANSION = 32_768;

  /** A rate can be halved 1,075 times, and each halving adds a sub-filter and a hash. */
  private static final int MAX_HALVINGS = 1100;

  /** What the positions of a load can count. */
  private static final long MAX_BYTES = 1L << 38;

  final List<SubFilter> subFilters = new ArrayList<>();

  private final byte[] encoded;
  private final long items;
  private final boolean scales;
  private final int expansion;

  /** One Bloom filter, whose first bit is at {@code start} among the dump's bytes. */
  record SubFilter(
      long start, long bytes, long modulus, int hashes, long items, long capacity, double rate) {
    boolean isLaidOutAs(SubFilter other) {
      return bytes == other.bytes && modulus == other.modulus && hashes == other.hashes;
    }

    double expectedRate() {
      return Math.pow(-Math.expm1(-(double) hashes * items / modulus), hashes);
    }
  }

  /**
   * Takes the array over.
   *
   * @throws IOException if it is not such a header, naming the cause
   */
  public DumpHeader(byte[] encoded) throws IOException {
    this.encoded = encoded;
    int length = lengthOf(encoded);
    require(encoded.length == length, "has " + encoded.length + " bytes, not " + length);
    ByteBuffer in = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
    items = in.getLong();
    int count = in.getInt();
    int flags = in.getInt();
    expansion = in.getInt();
    scales = (flags & NONSCALING) == 0;
    require((flags & ~KNOWN_FLAGS) == 0, "has unknown flags");
    require(
        (flags & WIDE_HASH) != 0,
        "is of a filter with the 32-bit hash of RedisBloom's first releases, which is not read");
    require(expansion >= 0, "has an impossible expansion");
    for (int i = 0; i < count; i++) {
      subFilters.add(readSubFilter(in, i == 0 ? 0 : dataBytes()));
    }
    require(
        subFilters.stream().mapToLong(SubFilter::items).sum() == items,
        "counts other items than its sub-filters do");
  }

  /** Reads a header, and no further. */
  static DumpHeader readFrom(DataInputStream in) throws IOException {
    byte[] start = in.readNBytes(FIXED_BYTES);
    byte[] encoded = Arrays.copyOf(start, lengthOf(start));
    in.readFully(encoded, FIXED_BYTES, encoded.length - FIXED_BYTES);
    return new DumpHeader(encoded);
  }

  public long items() {
    return items;
  }

  /** The bytes of all later chunks. */
  public long dataBytes() {
    return last().start + last().bytes;
  }

  public long firstCapacity() {
    return subFilters.get(0).capacity;
  }

  /** At least 1, since the key grows from here on. */
  public int expansion() {
    return Math.max(1, Math.min(expansion, MAX_EXPANSION));
  }

  /** The rate that the filter was reserved with. Its first sub-filter has half, if it scales. */
  public double askedRate() {
    return subFilters.get(0).rate * (scales ? 2 : 1);
  }

  /** What the sub-filters that were still to come would have had of the rate. */
  double unspentRate() {
    return scales ? last().rate : 0;
  }

  /** Whether this could be the other filter at a later time. */
  public boolean follows(DumpHeader earlier) {
    boolean follows = items >= earlier.items && subFilters.size() >= earlier.subFilters.size();
    for (int i = 0; follows && i < earlier.subFilters.size(); i++) {
      follows = subFilters.get(i).isLaidOutAs(earlier.subFilters.get(i));
    }
    return follows;
  }

  byte[] encoded() {
    return encoded;
  }

  private SubFilter last() {
    return subFilters.get(subFilters.size() - 1);
  }

  private static int lengthOf(byte[] start) throws IOException {
    require(start.length >= FIXED_BYTES, "is cut short");
    int count = ByteBuffer.wrap(start).order(ByteOrder.LITTLE_ENDIAN).getInt(COUNT_AT);
    require(
        count >= 1 && count <= MAX_HALVINGS,
        "claims " + Integer.toUnsignedString(count) + " sub-filters");
    return FIXED_BYTES + count * SUB_FILTER_BYTES;
  }

  private static SubFilter readSubFilter(ByteBuffer in, long start) throws IOException {
    long bytes = in.getLong();
    long bits = in.getLong();
    long items = in.getLong();
    double rate = in.getDouble();
    double bestHashes = Math.log(2) * in.getDouble();
    int hashes = in.getInt();
    long capacity = in.getLong();
    int power = Byte.toUnsignedInt(in.get());
    require(
        bytes >= 1 && bytes <= MAX_BYTES - start,
        "claims a sub-filter of " + Long.toUnsignedString(bytes) + " bytes");
    long modulus = power == 0 ? bits : 1L << Math.min(power, Long.SIZE - 2);
    // A power of two is rounded up to whole words, and no further.
    require(
        bits == Byte.SIZE * bytes && modulus <= bits && bits - modulus < Long.SIZE,
        "gives a sub-filter bits that do not fit its bytes");
    require(rate > 0 && rate < 1, "gives a sub-filter the rate " + rate);
    require(
        Math.abs(bestHashes + Math.log(rate) / Math.log(2)) < 1e-6,
        "gives a sub-filter bits an item that do not fit its rate");
    // RedisBloom rounds up, with a logarithm of fewer digits.
    require(
        hashes >= 1 && hashes <= MAX_HALVINGS && Math.abs(hashes - 0.5 - bestHashes) < 0.500_001,
        "gives a sub-filter hashes that do not fit its bits an item");
    require(
        items >= 0 && items <= bits && capacity >= 1,
        "gives a sub-filter an impossible count of items");
    return new SubFilter(start, bytes, modulus, hashes, items, capacity, rate);
  }

  private static void require(boolean condition, String otherwise) throws IOException {
    if (!condition) {
      throw new IOException("the dump's header " + otherwise);
    }
  }
}
