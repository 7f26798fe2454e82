/** Internal: the commands that make filters and work on their items. */
package dev.brood.server.command.filter;
