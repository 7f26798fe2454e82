/**
 * Internal: the commands about connections and the server itself, which use no filter. They follow
 * Redis closely, because client libraries and monitors parse their replies.
 */
package dev.brood.server.command.admin;
