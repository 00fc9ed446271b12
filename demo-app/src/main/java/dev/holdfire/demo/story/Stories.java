package dev.holdfire.demo.story;

import java.util.List;

/** The stories, in the order in which they are played and shown. */
public final class Stories {
  private Stories() {}

  public static List<Story> all() {
    return List.of(
        new RetriedWrite(),
        new CoordinatorAndWorker(),
        new ModelAsksAgain(),
        new FlakyRead(),
        new DeadRead());
  }
}
