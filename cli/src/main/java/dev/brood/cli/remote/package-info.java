/**
 * {@code brood push} and {@code brood pull}, which move filter files to and from a server. Only
 * {@link dev.brood.cli.remote.Server} names the client library, so that help loads none of it.
 */
package dev.brood.cli.remote;
