package dev.brood.cli.dedup;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.Batch.Cut;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * The rows that were printed although they had no line end. Such a row may be a file's true last
 * one, so its key is remembered. It may also be cut short, and must then not hide the true row: so
 * a longer row that starts with it is printed too. If the cut may lie within the key, nobody may
 * have had that key yet, and a later run prints the first other row that has it.
 */
final class Fragments {
  private record Fragment(int length, long text, boolean keyMayBeCut) {}

  private final Map<Long, Fragment> byKey = new LinkedHashMap<>();

  /** The keys that may be cut. This run's own are taken as whole, as they are without a state. */
  private final Set<Long> cutInEarlierRuns = new HashSet<>();

  /** Spares nearly every repeat a look in the map. */
  private final BitSet lowHashBits = new BitSet();

  /** Corrects a selection of new records. Each key has so many longs in the batch's hashes. */
  void reselect(Batch batch, int longsAHash) {
    boolean[] selected = batch.selected();
    int last = batch.lastRecordCut == Cut.NOTHING ? -1 : batch.size() - 1;
    for (int i = 0; !byKey.isEmpty() && i < batch.size(); i++) {
      long key = batch.hashes()[longsAHash * i];
      Fragment fragment = lowHashBits.get((char) key) ? byKey.get(key) : null;
      if (fragment != null) {
        int length = length(batch, i);
        boolean startsSo =
            length >= fragment.length && hash(batch, i, fragment.length) == fragment.text;
        selected[i] |= startsSo ? length > fragment.length : cutInEarlierRuns.contains(key);
        if (selected[i] || (startsSo && i != last)) {
          byKey.remove(key);
          cutInEarlierRuns.remove(key);
        }
      }
    }
    if (last >= 0 && selected[last]) {
      int length = length(batch, last);
      boolean keyMayBeCut = batch.lastRecordCut == Cut.PART_OF_KEY;
      put(
          batch.hashes()[longsAHash * last],
          new Fragment(length, hash(batch, last, length), keyMayBeCut));
    }
  }

  void readFrom(DataInputStream in) throws IOException {
    for (int left = in.readInt(); left > 0; left--) {
      long key = in.readLong();
      Fragment fragment = new Fragment(in.readInt(), in.readLong(), in.readBoolean());
      if (fragment.length < 0) {
        throw new IOException("the state is damaged: a row has a negative length");
      }
      put(key, fragment);
      if (fragment.keyMayBeCut) {
        cutInEarlierRuns.add(key);
      }
    }
  }

  void writeTo(DataOutputStream out) throws IOException {
    out.writeInt(byKey.size());
    for (Map.Entry<Long, Fragment> each : byKey.entrySet()) {
      out.writeLong(each.getKey());
      out.writeInt(each.getValue().length);
      out.writeLong(each.getValue().text);
      out.writeBoolean(each.getValue().keyMayBeCut);
    }
  }

  private void put(long key, Fragment fragment) {
    byKey.put(key, fragment);
    lowHashBits.set((char) key);
  }

  /** Without the line end. */
  private static int length(Batch batch, int record) {
    int end = batch.end(record);
    while (end > batch.start(record)
        && (batch.text.bytes[end - 1] == '\n' || batch.text.bytes[end - 1] == '\r')) {
      end--;
    }
    return end - batch.start(record);
  }

  private static long hash(Batch batch, int record, int length) {
    return Hashing.xxh3_64().hashBytesToLong(batch.text.bytes, batch.start(record), length);
  }
}
