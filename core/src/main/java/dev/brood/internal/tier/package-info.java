/**
 * The engine of the cuckoo filter and the sliding window: tables in shards, shards in tiers, and
 * their growth.
 */
package dev.brood.internal.tier;
