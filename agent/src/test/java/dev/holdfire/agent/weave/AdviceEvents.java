package dev.holdfire.agent.weave;

import java.util.ArrayList;
import java.util.List;

/** What test advice shares with its test, since it runs in a loader of its own. */
public final class AdviceEvents {
  public static final List<String> SEEN = new ArrayList<>();

  private AdviceEvents() {}

  public static String bug() {
    return new ArrayList<String>().get(0);
  }
}
