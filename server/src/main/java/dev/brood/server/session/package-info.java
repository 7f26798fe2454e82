/**
 * Internal: runs commands one at a time, and holds what a client has between them.
 *
 * <pre>
 * Engine           what all sessions share: the keyspace, its storage and the parked requests
 *   CommandTable     each Command by its name; Subcommands is a handler with a table of its own
 *   Policy           the options, with the ServerLimits; MemoryLimit and Passwords enforce two
 *   Counters         figures for INFO and the metrics, with the CommandTimes
 *   Transfers        the dumps and loads under way
 *   Replication      the group, if there is one, and this member's Standing in it
 * Session          one client: checks a request, then runs, queues or parks it
 *   Permission       what its password allows
 *   Transaction      MULTI, EXEC and WATCH
 *   MemberGate       what it must wait for on a member of a group
 * </pre>
 */
package dev.brood.server.session;
