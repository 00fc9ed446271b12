package dev.holdfire.agent.ledger.memory;

import dev.holdfire.Outcome;
import dev.holdfire.agent.heap.Held;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Clock;
import dev.holdfire.agent.ledger.Ending;
import dev.holdfire.agent.ledger.Entry;
import dev.holdfire.agent.ledger.Origin;
import dev.holdfire.agent.ledger.Origin.Slot;
import dev.holdfire.agent.ledger.SpanRef;
import java.util.List;
import java.util.UUID;

/**
 * Successes of one {@link Layout}, oldest first, as numbers that cost the collector nothing. Each
 * takes six words, and more if it is a receipt or has a user or a span. Not thread-safe.
 */
final class Page implements Forgettable {
  static final int MIN_SUCCESSES = 2;
  static final int MAX_SUCCESSES = 128;
  static final int MAX_ATTEMPTS = 255;

  /** This object, the header of its array, and its places in the tables. */
  private static final int OWN_BYTES = 136;

  /** The layout and the tool's place in the tables, which the smallest page is charged for. */
  private static final int FIRST_BYTES = 400;

  private static final int KEY = 0;
  private static final int ID = 2;

  /** The first word of the arguments that a key is bound to, or the run that left a receipt. */
  private static final int BOUND = 4;

  /** From the top: 32 bits of time, 24 of the ticket and 8 of attempts. 0 once it is removed. */
  private static final int STATE = 5;

  private static final int REQUEST = 6;

  /** Time is counted from the page's first success in steps of 65 microseconds, for 39 hours. */
  private static final int TIME_SHIFT = 16;

  final Layout layout;
  final int number;

  private final HeldObjects objects;
  private final long[] words;
  private final int userWord;
  private final int spanWord;
  private final int width;
  private final long firstAt;
  private long lastAt;
  private int size;
  private int live;

  Page(Layout layout, int number, int capacity, long firstAt, HeldObjects objects) {
    this.layout = layout;
    this.number = number;
    this.firstAt = firstAt;
    this.lastAt = firstAt;
    this.objects = objects;
    this.userWord = REQUEST + (layout.isReceipt() ? 1 : 0);
    this.spanWord = userWord + (layout.hasUser() ? 1 : 0);
    this.width = spanWord + (layout.hasSpan() ? 3 : 0);
    this.words = new long[capacity * width];
  }

  @Override
  public String tool() {
    return layout.tool();
  }

  @Override
  public long bytes() {
    int first = words.length == MIN_SUCCESSES * width ? FIRST_BYTES : 0;
    return OWN_BYTES + first + (long) Long.BYTES * words.length;
  }

  @Override
  public boolean holdsRepeats() {
    return layout.holdsRepeats();
  }

  /** When the last of its successes expires. */
  long expiresAt() {
    return Clock.after(lastAt, layout.windows().settled());
  }

  /** Until when a repeat of its last success would not run. */
  long holdsUntil() {
    return layout.twinRefused() ? expiresAt() : Clock.after(lastAt, layout.windows().replay());
  }

  /** Removed successes keep their places, and count. */
  int size() {
    return size;
  }

  int live() {
    return live;
  }

  /** It is dropped whole, so its first success must not expire long before its last. */
  boolean canTake(long endedAt) {
    long time = (endedAt - firstAt) >> TIME_SHIFT;
    return size * width < words.length
        && time == (int) time
        && endedAt - firstAt <= layout.windows().settled() / 8;
  }

  /** Returns its place. */
  int add(Digest call, Entry success, long endedAt, int ticket) {
    int at = size * width;
    words[at + KEY] = call.first();
    words[at + KEY + 1] = call.second();
    write(at, success, (endedAt - firstAt) >> TIME_SHIFT, ticket);
    lastAt = Math.max(lastAt, endedAt);
    live++;
    return size++;
  }

  void remove(int place) {
    words[place * width + STATE] = 0;
    live--;
  }

  boolean isLive(int place) {
    return place < size && words[place * width + STATE] != 0;
  }

  long key(int place, int word) {
    return words[place * width + KEY + word];
  }

  int ticket(int place) {
    return (int) words[place * width + STATE] >>> Byte.SIZE;
  }

  long run(int place) {
    return words[place * width + BOUND];
  }

  long request(int place) {
    return words[place * width + REQUEST];
  }

  long user(int place) {
    return layout.hasUser() ? words[place * width + userWord] : Origin.NO_USER;
  }

  private long time(int place) {
    return words[place * width + STATE] >> Integer.SIZE;
  }

  private void write(int at, Entry success, long time, int ticket) {
    Origin origin = success.origin();
    words[at + ID] = origin.id().getMostSignificantBits();
    words[at + ID + 1] = origin.id().getLeastSignificantBits();
    if (layout.isReceipt()) {
      words[at + BOUND] = origin.slots().get(0).run();
      words[at + REQUEST] = origin.slots().get(0).request();
    } else if (origin.boundArguments() != null) {
      words[at + BOUND] = origin.boundArguments().first();
    }
    if (layout.hasUser()) {
      words[at + userWord] = origin.user();
    }
    SpanRef span = origin.firstSpan();
    if (span != null) {
      words[at + spanWord] = span.traceHigh();
      words[at + spanWord + 1] = span.traceLow();
      words[at + spanWord + 2] = span.span();
    }
    words[at + STATE] = (time << Integer.SIZE) | ((long) ticket << Byte.SIZE) | success.attempts();
  }

  /** One success of this page. */
  final class Success implements Stored {
    final Digest call;
    final int place;
    private final int at;
    private final int ticket;

    Success(Digest call, int place) {
      this.call = call;
      this.place = place;
      this.at = place * width;
      this.ticket = Page.this.ticket(place);
    }

    Page page() {
      return Page.this;
    }

    @Override
    public String tool() {
      return layout.tool();
    }

    @Override
    public int ticket() {
      return ticket;
    }

    @Override
    public Entry entry() {
      Held result = objects.result(call.first(), tool(), ticket());
      Ending ending = Ending.of(Outcome.APPLIED, firstAt + (time(place) << TIME_SHIFT), result);
      return new Entry(origin(), attempts(), false, layout.twinRefused(), ending, fence());
    }

    @Override
    public boolean isStill(Entry seen) {
      return seen.fence() == fence() && seen.attempts() == attempts();
    }

    @Override
    public boolean update(Entry next) {
      boolean fits = layout.equals(Layout.of(call, next));
      if (fits) {
        write(at, next, time(place), ticket());
      }
      return fits;
    }

    private int attempts() {
      return (int) words[at + STATE] & MAX_ATTEMPTS;
    }

    /** There is no room for a drawn fence, so it is made of all that a new outcome would change. */
    private long fence() {
      return 31 * (31 * (31 * words[at + ID] + words[at + ID + 1]) + run(place)) + time(place);
    }

    private Origin origin() {
      int span = at + spanWord;
      long keep = layout.windows().settled();
      return new Origin(
              new UUID(words[at + ID], words[at + ID + 1]),
              tool(),
              layout.hasKey() ? new Digest(words[at + BOUND], 0, 0, 0) : null,
              layout.hasSpan() ? new SpanRef(words[span], words[span + 1], words[span + 2]) : null,
              layout.windows(),
              layout.isReceipt()
                  ? List.of(new Slot(call, run(place), keep, request(place)))
                  : List.of())
          .madeBy(user(place), null);
    }
  }
}
