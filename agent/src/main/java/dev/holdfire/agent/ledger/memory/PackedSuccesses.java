package dev.holdfire.agent.ledger.memory;

import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The pages of one stripe, and their index. Not thread-safe. */
final class PackedSuccesses implements KeyIndex.Addresses {
  /** Even the smallest pages cannot use up the index's addresses in this many bytes. */
  static final long MAX_BYTES = 32_000_000;

  private final int largestPage;
  private final long roomyBelow;
  private final ForgettingOrder order;
  private final HeldObjects objects;
  private final Map<Layout, Page> newest = new HashMap<>();
  private final BitSet numbersInUse = new BitSet();
  private @Nullable Page[] pages = new Page[2];
  private KeyIndex index = new KeyIndex(0, false);
  private long pageBytes;
  private int successes;

  /** The page that took the last success, which most often takes the next one too. */
  private @Nullable Page latest;

  PackedSuccesses(long capacity, ForgettingOrder order, HeldObjects objects) {
    // A page is forgotten whole, so it has to be a small part of the stripe.
    this.largestPage =
        (int) Math.max(Page.MIN_SUCCESSES, Math.min(Page.MAX_SUCCESSES, capacity / 20_000));
    this.roomyBelow = capacity / 4;
    this.order = order;
    this.objects = objects;
  }

  Page.@Nullable Success find(Digest call) {
    int address = index.find(call, this);
    Page page = address == KeyIndex.NONE ? null : pages[address / Page.MAX_SUCCESSES];
    return page == null ? null : page.new Success(call, address % Page.MAX_SUCCESSES);
  }

  @Override
  public boolean holds(int address, Digest call) {
    int number = address / Page.MAX_SUCCESSES;
    int place = address % Page.MAX_SUCCESSES;
    Page page = number < pages.length ? pages[number] : null;
    return page != null
        && page.isLive(place)
        && page.key(place, 0) == call.first()
        && page.key(place, 1) == call.second();
  }

  /** False if the entry has to be kept whole. */
  boolean add(Digest call, Entry entry, int ticket) {
    Layout layout = Layout.of(call, entry);
    if (layout == null) {
      return false;
    }
    if (index.isFull()) {
      buildIndex();
    }
    long endedAt = Objects.requireNonNull(entry.ending()).at();
    Page page = latest != null && latest.layout.equals(layout) ? latest : newest.get(layout);
    if (page == null || !page.canTake(endedAt)) {
      page = open(layout, page, endedAt);
    }
    latest = page;
    index.add(call.first(), address(page, page.add(call, entry, endedAt, ticket)));
    successes++;
    return true;
  }

  void remove(Page.Success success) {
    Page page = success.page();
    page.remove(success.place);
    index.remove(success.call.first(), address(page, success.place));
    successes--;
    if (page.live() == 0 && newest.get(page.layout) != page) {
      drop(page);
    }
  }

  void drop(Page page) {
    pages[page.number] = null;
    numbersInUse.clear(page.number);
    newest.remove(page.layout, page);
    latest = null;
    order.remove(page);
    pageBytes -= page.bytes();
    successes -= page.live();
    objects.releaseResultsOf(page);
  }

  void dropExpired(long now) {
    for (Page page : pages) {
      if (page != null && now >= page.expiresAt()) {
        drop(page);
      }
    }
    if (index.isTooLargeFor(successes)) {
      buildIndex();
    }
  }

  long bytes() {
    return pageBytes + index.bytes();
  }

  /** Pages grow with use, so that a tool which is seldom called takes little. */
  private Page open(Layout layout, @Nullable Page previous, long endedAt) {
    int capacity =
        previous == null ? Page.MIN_SUCCESSES : Math.min(largestPage, 2 * previous.size());
    // Page 0 is left out, since its first address would read as none.
    int number = numbersInUse.nextClearBit(1);
    if (number == pages.length) {
      pages = Arrays.copyOf(pages, 2 * number);
    }
    Page page = new Page(layout, number, capacity, endedAt, objects);
    pages[number] = page;
    numbersInUse.set(number);
    pageBytes += page.bytes();
    order.add(page);
    newest.put(layout, page);
    if (previous != null && previous.live() == 0) {
      drop(previous);
    }
    return page;
  }

  private void buildIndex() {
    KeyIndex built = new KeyIndex(successes, pageBytes < roomyBelow);
    for (Page page : pages) {
      for (int place = 0; page != null && place < page.size(); place++) {
        if (page.isLive(place)) {
          built.add(page.key(place, 0), address(page, place));
        }
      }
    }
    index = built;
  }

  private static int address(Page page, int place) {
    return page.number * Page.MAX_SUCCESSES + place;
  }
}
