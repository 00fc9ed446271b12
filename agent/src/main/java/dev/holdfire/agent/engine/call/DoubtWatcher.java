package dev.holdfire.agent.engine.call;

import dev.holdfire.agent.identity.Digest;

/** Follows up the calls that end in doubt, for the tools that are probed in the background. */
public interface DoubtWatcher {
  /**
   * Runs on the caller's thread, as the call claims its entry under this key.
   *
   * @return what to run, on any thread, if the call ends in doubt
   */
  Runnable prepare(Call call, Digest key);
}
