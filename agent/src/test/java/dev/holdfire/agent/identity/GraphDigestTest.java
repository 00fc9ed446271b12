package dev.holdfire.agent.identity;

import static dev.holdfire.agent.identity.DigestAssertions.assertAllDiffer;
import static dev.holdfire.agent.identity.DigestAssertions.assertSame;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;

/** The large cases would not end if the walk were exponential or quadratic, or used the stack. */
class GraphDigestTest {
  static final class Node {
    Object value;
    Object left;
    Object right;

    Node(Object value, Object left, Object right) {
      this.value = value;
      this.left = left;
      this.right = right;
    }
  }

  @Example
  @Tag("slow")
  void aChainOfAMillionLinksIsReadToItsEnd() {
    assertDecidedBy(end -> repeat(1_000_000, end, next -> new Node(0, next, null)));
  }

  @Example
  void aSharedNodeIsReadOnce() {
    assertDecidedBy(end -> repeat(10_000, end, next -> new Node(0, next, next)));
  }

  @Example
  void aSharedLongStringIsReadOnce() {
    assertDecidedBy(end -> Collections.nCopies(200_000, "x".repeat(5_000_000) + end));
  }

  @Example
  void sharedNodesOnACycleAreReadOnce() {
    assertDecidedBy(
        value -> {
          Node root = new Node(value, null, null);
          root.left = repeat(10_000, root, next -> new Node(0, next, next));
          return root;
        });
  }

  @Example
  void anArgumentTooLargeForTheHeapCountsByIdentityAndItsNeighboursByValue() {
    Object deep = repeat(1_000, 1, next -> new Node(0, next, null));
    Object wide = new HashSet<>(IntStream.range(0, 1_000).boxed().toList());
    byte[] digest = inLittleMemory(deep, wide, List.of("a"));

    assertThat(inLittleMemory(deep, wide, List.of("a"))).isEqualTo(digest);
    assertThat(inLittleMemory(deep, wide, List.of("b"))).isNotEqualTo(digest);
    assertThat(inLittleMemory(deep, new HashSet<>((Set<?>) wide), List.of("a")))
        .isNotEqualTo(digest);
  }

  @Example
  void aCopyEqualsASharedReference() {
    Object shared = repeat(100, 1, next -> new Node(0, next, null));

    assertSame(
        List.of(shared, shared), List.of(shared, repeat(100, 1, next -> new Node(0, next, null))));
  }

  @Example
  void aBackReferenceCountsByHowFarItPoints() {
    assertDecidedBy(
        distance -> {
          Node child = new Node(0, null, null);
          Node root = new Node(0, child, null);
          child.left = distance == 1 ? child : root;
          return root;
        });
  }

  @Example
  void aChildThatIsSharedIsNotTakenForOneOfItsOwn() {
    assertDecidedBy(
        children -> {
          Node first = new Node(0, null, null);
          first.left = new Node(1, first, null);
          Node second = new Node(0, first.left, null);
          if (children == 2) {
            second.left = new Node(1, second, null);
          }
          return List.of(first, second);
        });
  }

  @Property(tries = 50, seed = "1")
  void childrenThatPointAtTheirParentMayComeInAnyOrder(@ForAll long one, @ForAll long other) {
    assertSame(family(new Random(one)), family(new Random(other)));
  }

  @Property(tries = 300, seed = "1")
  void equalGraphsMatchUntilOneReachableValueChanges(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 200) int size) {
    List<Node> graph = randomGraph(seed, size);
    List<Node> copy = randomGraph(seed, size);
    assertSame(graph.get(0), copy.get(0));

    copy.get(Math.floorMod(seed, size)).value = "changed";
    assertAllDiffer(graph.get(0), copy.get(0));
  }

  @Property(tries = 200, seed = "1")
  void everyCharacterOfALongTextCounts(
      @ForAll @IntRange(max = 20_000) int before, @ForAll @IntRange(max = 20_000) int after) {
    assertDecidedBy(middle -> "é".repeat(before) + middle + "x".repeat(after));
  }

  private static void assertDecidedBy(IntFunction<Object> graph) {
    Object one = graph.apply(1);
    assertSame(one, graph.apply(1));
    assertAllDiffer(one, graph.apply(2));
  }

  private static Object repeat(int count, Object end, UnaryOperator<Object> link) {
    Object head = end;
    for (int i = 0; i < count; i++) {
      head = link.apply(head);
    }
    return head;
  }

  private static byte[] inLittleMemory(Object... arguments) {
    return new GraphWalk(new WalkMemory(10_000)).digest(arguments);
  }

  private static Node family(Random order) {
    Node parent = new Node("parent", null, null);
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      children.add(new Node(i, parent, null));
    }
    Collections.shuffle(children, order);
    parent.left = new LinkedHashSet<>(children);
    return parent;
  }

  /** Every node is reachable through the left links; the right ones go anywhere. */
  private static List<Node> randomGraph(long seed, int size) {
    Random random = new Random(seed);
    List<Node> nodes = new ArrayList<>();
    for (int i = 0; i < size; i++) {
      nodes.add(new Node(random.nextInt(2), null, null));
    }
    for (int i = 0; i < size; i++) {
      nodes.get(i).left = i + 1 < size ? nodes.get(i + 1) : null;
      nodes.get(i).right = nodes.get(random.nextInt(size));
    }
    return nodes;
  }
}
