/**
 * The table behind {@link dev.brood.BucketCuckooFilter}: buckets of fingerprints, filled by a
 * random walk, with its sizing and its file format. It is a different algorithm from the default
 * filter's.
 */
package dev.brood.internal.bucket;
