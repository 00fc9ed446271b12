package dev.holdfire.agent.identity;

import static dev.holdfire.agent.identity.DigestAssertions.assertAllDiffer;
import static dev.holdfire.agent.identity.DigestAssertions.assertSame;
import static dev.holdfire.agent.identity.DigestAssertions.digest;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.gson.JsonParser;
import com.google.protobuf.StringValue;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.hibernate.collection.spi.PersistentSet;
import org.json.JSONObject;
import org.junit.jupiter.api.Test;

class ContainerDigestTest {
  static final class LazyList extends AbstractList<String> {
    boolean entered;

    @Override
    public String get(int index) {
      entered = true;
      return "a";
    }

    @Override
    public int size() {
      entered = true;
      return 1;
    }
  }

  static final class Tags extends HashSet<String> {
    Tags(String... tags) {
      super(List.of(tags));
    }

    @Override
    public Iterator<String> iterator() {
      throw new AssertionError();
    }
  }

  /** As Hibernate leaves it after a load, which would need a session. */
  static final class LoadedSet extends PersistentSet<String> {
    LoadedSet(Set<String> rows) {
      set = rows;
      afterInitialize();
    }
  }

  static final class Page extends ArrayList<String> {
    final int number;

    Page(int number, String line) {
      super(List.of(line));
      this.number = number;
    }
  }

  @Test
  void mapsAndSetsIgnoreOrderAndImplementation() {
    Map<String, Integer> map = Map.of("a", 1, "b", 2);
    assertSame(
        map,
        new TreeMap<>(map).descendingMap(),
        new ConcurrentHashMap<>(map),
        Collections.unmodifiableMap(Collections.synchronizedMap(new HashMap<>(map))),
        ImmutableMap.of("b", 2, "a", 1));
    assertSame(
        Set.of("a", "b"), new LinkedHashSet<>(List.of("b", "a")), new Tags("a", "b"), map.keySet());
    assertAllDiffer(
        map, Map.of("a", 2, "b", 1), Set.of("a", "b"), List.of("a", "b"), new Tags("a"));
  }

  @Test
  void otherCollectionsCompareInOrder() {
    assertSame(
        List.of("a", "b"),
        new ArrayDeque<>(List.of("a", "b")),
        Arrays.asList("x", "a", "b").subList(1, 3),
        ImmutableList.of("a", "b"));
    assertSame(new String[] {"a"}, new Object[] {"a"});
    assertAllDiffer(List.of("a", "b"), List.of("b", "a"), List.of("a", "b", "b"));
  }

  @Test
  void aCollectionWithFieldsCountsBoth() {
    assertSame(new Page(1, "a"), new Page(1, "a"));
    assertAllDiffer(new Page(1, "a"), new Page(2, "a"), new Page(1, "b"));
  }

  @Test
  void aLazyCollectionIsNotEnteredThroughAWrapperOrAView() {
    LazyList lazy = new LazyList();
    List<String> view = lazy.subList(0, 1);
    lazy.entered = false;

    assertSame(lazy, Collections.unmodifiableList(lazy));
    assertSame(view, view);
    assertThat(lazy.entered).isFalse();
  }

  @Test
  void aHibernateCollectionCountsByContentOnlyOnceLoaded() {
    PersistentSet<String> unloaded = new PersistentSet<>();

    assertAllDiffer(unloaded, new PersistentSet<String>());
    assertThat(unloaded.wasInitialized()).isFalse();
    assertSame(new LoadedSet(Set.of("a")), Set.of("a"));
  }

  @Test
  void jsonTreesCompareAsJson() throws Exception {
    String one = "{\"a\": 1, \"b\": [true, 2.50, \"x\"]}";
    String same = "{\"b\":[true,2.5,\"x\"],\"a\":1.0}";
    String other = "{\"a\": \"1\", \"b\": [true, 2.50, \"x\"]}";
    ObjectMapper jackson = new ObjectMapper();

    assertSame(
        jackson.readTree(one),
        jackson.readTree(same),
        JsonParser.parseString(same),
        new JSONObject(same));
    assertAllDiffer(jackson.readTree(one), jackson.readTree(other), jackson.readTree("null"));
    assertAllDiffer(JsonParser.parseString(one), JsonParser.parseString(other));
  }

  @Test
  void sendingAProtobufMessageDoesNotChangeIt() {
    StringValue message = StringValue.of("a");
    Digest before = digest(message);

    assertThat(message.getValueBytes().size()).isLessThan(message.getSerializedSize());
    assertThat(digest(message)).isEqualTo(before).isNotEqualTo(digest(StringValue.of("b")));
  }

  @Test
  void aCollectionThatCannotBeListedCountsByIdentity() {
    List<String> backing = new ArrayList<>(List.of("a", "b"));
    List<String> stale = backing.subList(0, 1);
    backing.add("c");

    assertSame(stale, stale);
    assertAllDiffer(stale, List.of("a"), List.of());
  }
}
