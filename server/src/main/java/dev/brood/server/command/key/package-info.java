/** Internal: the commands on keys and their expiry. */
package dev.brood.server.command.key;
