package dev.brood.group.faults;

import java.util.List;

/** A library that finds the leader through the members, as it would through Redis's sentinels. */
interface GroupClient {
  /** An error, or no reply: the command may or may not have taken effect. */
  int UNKNOWN = -1;

  /** Sends the commands as one pipeline, and returns a number for each. */
  int[] run(List<String> commands) throws Exception;
}
