package dev.brood.server.redisbloom;

import dev.brood.CuckooFilter;
import dev.brood.KeyKind;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.stream.DoubleStream;
import java.util.zip.CRC32C;

/**
 * Turns the chunks of a BF dump, as they pass, into the file of an {@link Underlay} and an empty
 * filter. From there on the server treats them as it does any loaded file.
 */
public final class DumpConverter {
  private static final double MIN_RATE = 1e-15;
  private static final double MAX_RATE = 0.25;
  private static final long LEAST_NEW_ITEMS = 100_000;

  /**
   * The key may be imported again once its source has grown, and each further sub-filter takes half
   * of the rate that is left. This leaves room for two, at two more bits for each new item.
   */
  private static final double SHARE_OF_UNSPENT = 0.25;

  private final DumpHeader header;
  private final CRC32C crc = new CRC32C();
  private long missingBytes;

  public DumpConverter(DumpHeader header) {
    this.header = header;
    missingBytes = header.dataBytes();
    crc.update(start());
  }

  /** What the file has before the dump's bits. */
  public byte[] start() {
    byte[] head = Underlay.head(1);
    byte[] encoded = header.encoded();
    return ByteBuffer.allocate(head.length + encoded.length).put(head).put(encoded).array();
  }

  public long missingBytes() {
    return missingBytes;
  }

  /** Notes bits that have gone to the file as they are. */
  public void passed(byte[] bytes, int offset, int length) {
    crc.update(bytes, offset, length);
    missingBytes -= length;
  }

  /** Writes what the file has after the bits. */
  public void writeEnd(OutputStream out) throws IOException {
    new DataOutputStream(out).writeInt((int) crc.getValue());
    filterForNewItems().writeTo(out);
  }

  /** A rate so low that the key could not even double is passed over. */
  private CuckooFilter filterForNewItems() {
    return DoubleStream.of(SHARE_OF_UNSPENT * header.unspentRate(), header.unspentRate())
        .filter(rate -> rate >= MIN_RATE)
        .mapToObj(DumpConverter::emptyFilter)
        .filter(filter -> filter.maximumKeys() >= Math.max(LEAST_NEW_ITEMS, header.items()))
        .findFirst()
        .orElseGet(() -> emptyFilter(Math.max(MIN_RATE, header.askedRate())));
  }

  private static CuckooFilter emptyFilter(double rate) {
    return CuckooFilter.builder()
        .keyKind(KeyKind.TEXT)
        .falsePositiveRate(Math.min(rate, MAX_RATE))
        .build();
  }
}
