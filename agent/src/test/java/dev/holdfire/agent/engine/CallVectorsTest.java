package dev.holdfire.agent.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.agent.engine.model.Decision;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.identity.Digest;
import dev.holdfire.agent.ledger.Entry;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The keys under which calls are stored. A later release must find them under the same. */
class CallVectorsTest {
  private final Bench bench = new Bench("");
  private final Tool byMethod = bench.tool(Tool.Kind.MUTATING).build();
  private final Tool named = bench.tool(Tool.Kind.MUTATING).name("charge").incidental(2).build();
  private final Tool keyed = bench.tool(Tool.Kind.MUTATING).name("charge").keyParameter(0).build();

  @Test
  void aCallIsStoredUnderItsToolAndArguments() {
    bench.call(byMethod, Bench.FAILS, "order-17", 5L);
    assertStoredUnder("687572d6e4dc0eddb97c43c5a205ab7fb323446eb8c0e5d14fdb37e05929b42a");
    bench.call(named, Bench.FAILS, "order-17", 5L, "left out");
    assertStoredUnder("6beb6558057b7b42fce57969d34a58e7175088bb11aabba57d8fdd6a25dd58b0");
  }

  @Test
  void aScopeIsPartOfIt() {
    within(bench.engine.scope("acme"), () -> bench.call(named, Bench.FAILS, "order-17", 5L));
    assertStoredUnder("427ad77a597327072651a943c6e398e414fdb7593bcb6f20d6529e0223b0115d");
  }

  @Test
  void aKeyStandsForTheArgumentsAndIsBoundToThem() {
    bench.call(keyed, Bench.FAILS, "key-1", 5L);
    assertThat(
            assertStoredUnder("44617d6d8ea9f4a37697807cf617af48daf2d5662d5168ca9c4f0e0e7587423d")
                .origin()
                .boundArguments())
        .hasToString("c912454ee56a4800b5760037b12af2062f650cfae9f020f597d6c88389266e97");
  }

  @Test
  void eachIdenticalCallOfARequestLeavesItsOwnReceipt() {
    Runnable end = bench.engine.request("task-9");
    bench.call(named, Bench.SUCCEEDS, "order-17", 5L);
    assertStoredUnder("0ec0156d536b6d08769f11fdd49858f7f1aeea51211e60d269ae2d2bae149dd3");
    within(end, () -> bench.call(named, Bench.SUCCEEDS, "order-17", 5L));
    assertStoredUnder("2d009f7739955a6c5fc75e67998e89c596c1f835b83f17775e8fc990cfa9c7db");
  }

  private Entry assertStoredUnder(String hex) {
    Entry entry = bench.ledger.get(Digest.fromBytes(HexFormat.of().parseHex(hex)));
    assertThat(entry).isNotNull().extracting(Entry::id).isEqualTo(bench.last().id());
    return entry;
  }

  private static void within(Runnable end, Supplier<Decision> call) {
    try {
      assertThat(call.get().isRun()).isTrue();
    } finally {
      end.run();
    }
  }
}
