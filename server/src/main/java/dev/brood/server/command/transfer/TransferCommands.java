package dev.brood.server.command.transfer;

import static dev.brood.server.session.Command.CommandKind.READ;
import static dev.brood.server.session.Command.CommandKind.WRITE;

import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Transfers;

/** The commands that move a whole filter in or out. */
public final class TransferCommands {
  private TransferCommands() {}

  public static void register(CommandTable table, Transfers<Integer> dumps) {
    Dumps scans = new Dumps(dumps);
    table.add("cf.scandump", 3, READ, 1, (s, r) -> scans.scan(s, r, Wording.CF));
    table.add("bf.scandump", 3, READ, 1, (s, r) -> scans.scan(s, r, Wording.BF));
    table.add("cf.loadchunk", 4, WRITE, 1, (s, r) -> Uploads.loadChunk(s, r, Wording.CF));
    table.add("bf.loadchunk", 4, WRITE, 1, (s, r) -> Uploads.loadChunk(s, r, Wording.BF));
    table.add("bf.underlay", 3, WRITE, 2, Underlays::layUnder);
    table.add("dump", 2, READ, 1, Dumps::dump);
    table.add("restore", -4, WRITE, 1, Uploads::restore);
  }
}
