package dev.brood.server.command;

import dev.brood.server.command.admin.Catalogue;
import dev.brood.server.command.admin.ClientCommands;
import dev.brood.server.command.admin.ConnectionCommands;
import dev.brood.server.command.admin.ServerCommands;
import dev.brood.server.command.filter.BloomCommands;
import dev.brood.server.command.filter.CuckooCommands;
import dev.brood.server.command.key.ExpiryCommands;
import dev.brood.server.command.key.KeyCommands;
import dev.brood.server.command.transfer.TransferCommands;
import dev.brood.server.session.CommandTable;
import dev.brood.server.session.Engine;
import dev.brood.server.session.Transaction;

/** Every command that the server has. */
public final class Commands {
  private Commands() {}

  public static void register(Engine engine) {
    CommandTable table = engine.commands;
    CuckooCommands.register(table);
    BloomCommands.register(table);
    TransferCommands.register(table, engine.dumps);
    KeyCommands.register(table);
    ExpiryCommands.register(table);
    Transaction.register(table);
    ConnectionCommands.register(table);
    ClientCommands.register(table);
    Catalogue.register(table);
    ServerCommands.register(table);
  }
}
