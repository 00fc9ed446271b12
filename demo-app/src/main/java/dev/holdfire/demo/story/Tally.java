package dev.holdfire.demo.story;

/**
 * What the service saw of one story: the writes that it committed or turned away, and the reads.
 */
public record Tally(int writes, int turnedAway, int reads) {
  public static final Tally NOTHING = new Tally(0, 0, 0);
  public static final Tally WRITE = new Tally(1, 0, 0);
  public static final Tally TURNED_AWAY = new Tally(0, 1, 0);
  public static final Tally READ = new Tally(0, 0, 1);

  public Tally plus(Tally other) {
    return new Tally(writes + other.writes, turnedAway + other.turnedAway, reads + other.reads);
  }

  public int requests() {
    return writes + turnedAway + reads;
  }
}
