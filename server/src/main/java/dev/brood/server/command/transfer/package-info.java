/** Internal: the commands that dump and load whole filters. */
package dev.brood.server.command.transfer;
