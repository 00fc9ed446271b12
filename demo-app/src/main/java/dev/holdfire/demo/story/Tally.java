package dev.holdfire.demo.story;

/** What the service saw of one story: the writes that it committed, and the reads that it got. */
public record Tally(int writes, int reads) {
  public static final Tally NOTHING = new Tally(0, 0);

  public Tally plus(Tally other) {
    return new Tally(writes + other.writes, reads + other.reads);
  }
}
