/** Internal: the log, the snapshots and the directory that holds them. */
package dev.brood.server.disk;
