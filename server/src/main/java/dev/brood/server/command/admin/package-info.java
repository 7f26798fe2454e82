/** Internal: the commands about connections and about the server itself. */
package dev.brood.server.command.admin;
