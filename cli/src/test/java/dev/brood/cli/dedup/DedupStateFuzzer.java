package dev.brood.cli.dedup;

import dev.brood.KeyRules;
import dev.brood.cli.input.records.Batch;
import dev.brood.cli.input.records.BatchStep;
import dev.brood.cli.input.records.RecordPrinter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * A target of {@code cli/fuzz}. Any bytes must be refused with an {@link IOException}, or be a
 * state that a run can use, save and load again. The state's own checksums are made to fit.
 */
public final class DedupStateFuzzer {
  private static final int HEAD_BYTES = 36;
  private static final Batch BATCH = new Batch();

  private DedupStateFuzzer() {}

  public static void fuzzerTestOneInput(byte[] data) throws IOException {
    if (data.length < HEAD_BYTES + 2 * Integer.BYTES) {
      return;
    }
    ByteBuffer file = ByteBuffer.wrap(data.clone());
    for (int end : new int[] {HEAD_BYTES, data.length - Integer.BYTES}) {
      CRC32C checksum = new CRC32C();
      checksum.update(file.array(), 0, end);
      file.putInt(end, (int) checksum.getValue());
    }
    DedupMode mode =
        new DedupMode(
            file.getDouble(12),
            new WindowLength(file.getLong(20), file.getLong(28)),
            new KeyRules(data[10] != 0, data[11] != 0));
    // The mode is the user's to give, and no option gives a negative number or two windows.
    if (Math.min(mode.window().lines(), mode.window().millis()) != 0) {
      return;
    }
    DedupState state;
    try {
      state = StateFormat.read(new ByteArrayInputStream(file.array()), mode);
    } catch (IOException refused) {
      return;
    }
    sift(state);
    ByteArrayOutputStream saved = new ByteArrayOutputStream();
    StateFormat.write(state, mode, saved);
    StateFormat.read(new ByteArrayInputStream(saved.toByteArray()), mode);
  }

  /** The key is that of the fragment in a golden state. */
  private static void sift(DedupState state) throws IOException {
    BATCH.clear();
    BATCH.text.append(new byte[] {'2', ',', '1', '2', '9', '\n'});
    BATCH.add(0, BATCH.text.length, 0, 1);
    Sieve sieve = new Sieve(state, null, false, true);
    sieve.prepare(BATCH);
    RecordPrinter printer = new RecordPrinter(OutputStream.nullOutputStream());
    for (BatchStep step : sieve.orderedSteps(printer, () -> {})) {
      step.accept(BATCH);
    }
  }
}
