package dev.brood.server.command.transfer;

import dev.brood.server.resp.Replies;
import dev.brood.server.store.Type;

/** What differs between the CF and the BF forms of SCANDUMP and LOADCHUNK: only their wording. */
enum Dialect {
  CF(
      Type.CUCKOO,
      "Invalid position",
      "Invalid header",
      "Couldn't load chunk!",
      "Couldn't load chunk!"),
  BF(
      Type.BLOOM,
      "ERR Second argument must be numeric",
      "ERR received bad data",
      "ERR received bad data",
      "ERR invalid offset - no link found");

  final Type type;
  final String badPosition;
  final String badHeader;
  final String badData;
  final String misplacedData;

  Dialect(Type type, String badPosition, String badHeader, String badData, String misplacedData) {
    this.type = type;
    this.badPosition = badPosition;
    this.badHeader = badHeader;
    this.badData = badData;
    this.misplacedData = misplacedData;
  }

  /** Whether a first chunk has the length of RedisBloom's, which for BF lists each sub-filter. */
  boolean isRedisBloomHeader(int length) {
    return this == CF ? length == 38 : length > 20 && (length - 20) % 53 == 0;
  }

  void endDump(Replies out) {
    out.array(2);
    out.integer(0);
    if (this == CF) {
      out.nil();
    } else {
      out.bulk("");
    }
  }
}
