package dev.holdfire.agent.identity;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfire.Incidental;
import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * SQL ledgers keep digests, so a changed value here lets an upgraded process repeat a write. The
 * names of the nested classes and of their fields are part of the vectors.
 */
class DigestVectorsTest {
  record Order(String item, int quantity, @Incidental long sentAt) {}

  static class Party {
    final long id = 7;
  }

  static final class Customer extends Party {
    final String name = "Ada";
    final boolean isActive = true;
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("vectors")
  void theDigestNeverChanges(String kind, Digest digest, String hex) {
    assertThat(digest).as(kind).hasToString(hex);
  }

  @SuppressWarnings("UnnecessaryStringBuilder")
  static Stream<Arguments> vectors() {
    return Stream.of(
        Arguments.of(
            "no values",
            Digest.of(),
            "32ebb1abcc1c601ceb9c4e3c4faba0caa5b85bb98c4f1e6612c40faa528a91c9"),
        Arguments.of(
            "several values",
            Digest.of("a", 1L, null),
            "9d8a2df45ccd77ade0b0ccbfa6851967fbe5fa35506880022a3e06a21969bba0"),
        vector("null", null, "30f2087aba68cc9fa61178bc4b67f081fdcf5af7656f2e4fa89195c603c8e308"),
        vector(
            "empty text", "", "4b7e4d70dd7c69b8d26f909ac63216314d80615486216616bac05e6f047d710e"),
        vector(
            "text", "order-17", "097b4a373cad94cf64dea7e61d60f4f0a6c69b8f29e8bb64520e798238d68805"),
        vector(
            "text beyond ASCII",
            "\u00e9\uD83D\uDE00\uD800\0",
            "271d22289e5bf3fcca1a2c82e18f7f3891c0094756acf37a1d84b8bbab92038d"),
        vector(
            "long text",
            "x".repeat(10_000),
            "0ee3fd0921ec986e0b1b2198a7bbc6b55e552b532c4530ac4014237974a57ba7"),
        vector(
            "long text beyond ASCII",
            "a\u00e9".repeat(5_000),
            "ab9aac36306a12f514b063846284de27a401a2d8f9892837e3132f43aba85457"),
        vector(
            "text that just stays inline",
            "x".repeat(113),
            "447eab649d247cb95ee824b05372c8aa5a09c44e9fc273695fef54987cdcb59f"),
        vector(
            "text that is just sealed",
            "x".repeat(114),
            "7c66959d5cdb2df74fb57fef7dea328078b7eef9363838813018c267c49383d2"),
        vector("boolean", true, "86059be0575148cf69fb0f245cf66fb93fcaa72f3e48fb94eb9666a7994d5b49"),
        vector("char", 'c', "74e280261506c01a27cdca0ea9d179e31f43bdb5a18e0782045e3f9dfda47a99"),
        vector(
            "byte", (byte) -1, "cd81da657fb7cdf8980170ba8f48cc208ee3a12a11a40b826a53207aa5c15f15"),
        vector(
            "short",
            (short) -1,
            "7ca692981f42d7d69897e18449eae9f78e261bf0f191b1904b36e374832eeb9b"),
        vector("int", -1, "7c9d04d257d0d2b93bfc526a34bdaaae6d798c3561bdccde943facac6726ee9c"),
        vector(
            "long",
            Long.MIN_VALUE,
            "2820179b182f153e8c2dad2f32e5f365e1c6990a8ab7bce7b249988dbadb96fc"),
        vector("float", 0.1f, "b9ad9314c691f217d1985034c196a8ea1cb3a773f62f20a84bdefbdc38509cea"),
        vector("double", -0.0, "c2d22aea1aa7ea8f958aaf6dc063e98d47d2ac21914be8178f6506dd4296083a"),
        vector(
            "not a number",
            Double.NaN,
            "5bb8d943d07a7b42d0640f2b5f5bf13c47c4c43dd673e12b4be314e809329515"),
        vector(
            "big integer",
            BigInteger.TEN.pow(30),
            "1b3115d606bd36cc313bf5650212f0800baf860729f417a96aa70f2def4615df"),
        vector(
            "decimal",
            new BigDecimal("10.50"),
            "6b58d6507a79471ac439a621812e81284f5da67679fa0bf06d724c88fe85c329"),
        vector(
            "bytes",
            new byte[] {1, -2, 3},
            "ba2c68eda16760d52686b85f9a48f7cab4f8ef9a6d5e5cc1a5da256f5fcbbed6"),
        vector(
            "many bytes",
            new byte[10_000],
            "c98c8e0512efc8453a5c7ed64e0a96a4e1c6ef6663dc8c804256c3ef188c5b0c"),
        vector(
            "ints",
            new int[] {1, -2},
            "428f8676d020e016ea96989c6b2474884de8d61ab48e47d8be08210ea9dd2135"),
        vector(
            "many longs",
            LongStream.range(0, 2_000).toArray(),
            "aecf722640d48c98439284721520bde2c0fd4e38fdb6eb145a754559351cec75"),
        vector(
            "chars",
            new char[] {'a'},
            "309d72484e4d7fe85ec71240e325f88f816bfd5b085a125e0de12bad433c0bd3"),
        vector(
            "floats",
            new float[] {0.1f},
            "3c80a9e333b52817f109e7f347ece626d15207ecd5ff42eac05cb2d01116f4c1"),
        vector(
            "doubles",
            new double[] {0.1},
            "35b65ebd6c71f26404d88925a9c74414d0e2d5903578b0dfcc758d5a07c79adc"),
        vector(
            "booleans",
            new boolean[] {true, false},
            "34b11d77e3f681b2a4c7e2af621e8e0e048c9ae47e8b4ad72e9b621be9102483"),
        vector(
            "byte buffer",
            ByteBuffer.wrap(new byte[] {1, 2}),
            "06e6a7fab5b078898df3c2707be5f2290c592be9b0562b07211270ac3beb89fe"),
        vector(
            "bit set",
            BitSet.valueOf(new long[] {5}),
            "bcfea4c59d78054a047b358cee0df784f0f6fb53de5c5d6b47d2aa8f868cbe79"),
        vector(
            "enum",
            DayOfWeek.MONDAY,
            "70602fe0a9eb51cf3501a154802ec66a889ff7d098c71bcae8e2db732d6c6285"),
        vector(
            "class",
            String.class,
            "502de0a1cd3673d99ef0901853dd57c08891db8dbdd3fc1d2dd9d43c22661b5e"),
        vector(
            "UUID",
            new UUID(1, 2),
            "38e0fec4b466f8710401b38d88bd7ebb067e46d551fddf26ca9974a4dd976c93"),
        vector(
            "URI",
            URI.create("urn:order:17"),
            "50f375c92244dc61287b2e38541e786f40c6e15c7819c2e89ee965c05538a408"),
        vector(
            "path",
            Path.of("orders"),
            "568e57f75836e1dc8c34d8e93a9ea15a6be13c2e29d33ec2ffa168fd5a6d613d"),
        vector(
            "file",
            new File("orders"),
            "d30a4380ba1128a8beba008a8eaef50d49a91c35829a1b824cd3cd4a9c64ce78"),
        vector(
            "charset",
            StandardCharsets.UTF_8,
            "cb2840b39814c4635390152b4f235dc76d5cb85eb3ac196768b6fa160f8cf0fa"),
        vector(
            "locale",
            Locale.CANADA_FRENCH,
            "35b325af64392728a29ab00df272c6d03715a6173cbbc1413059dbdb935bd4bd"),
        vector(
            "currency",
            Currency.getInstance("EUR"),
            "4d1710e88253a6f5da268bab07cf89a75e5f090df5b147f33e515bd4b0fd09de"),
        vector(
            "pattern",
            Pattern.compile("a+", Pattern.DOTALL),
            "68246f844bcd3d7506d4d256db96997fa700817681e4dc789156b7cdbf17f5cb"),
        vector(
            "string builder",
            new StringBuilder("text"),
            "37314994ddac16f2bf1b7e81943a99b4f2c4e07c1814f05fdec1df031b63bd35"),
        vector(
            "instant",
            Instant.ofEpochSecond(1, 2),
            "828d438720222f5e22dbf55469cf1441a85d62b7ecc2cd020607e341dd90d6a8"),
        vector(
            "local date",
            LocalDate.of(2026, 1, 2),
            "bdc193b717354eec4562c372b72976fcb08eb5fd672c017194c930b8851839f4"),
        vector(
            "zoned time",
            Instant.EPOCH.atZone(ZoneId.of("Europe/Paris")),
            "df09dc8df433cf1d651363ad0ece21c5159312124b1b3c10196f8c2efd56c4db"),
        vector(
            "zone",
            ZoneId.of("Europe/Paris"),
            "71ac58c060082296ab3abf9f451d505a6ad68435cd15c4e30612f7c71bf9c45f"),
        vector(
            "duration",
            Duration.ofMillis(1_500),
            "6bb168c73ae8c8e4a6fb37c3f8dd98532335c36d0e2e6e64c4147f14c9640cb9"),
        vector(
            "date",
            Date.from(Instant.ofEpochSecond(1)),
            "0bbf7370a45fe76a52cfe88c1ec7e5793edbcbc0c49c704a544d805e5ffa3582"),
        vector(
            "timestamp",
            Timestamp.from(Instant.ofEpochSecond(1, 2)),
            "771978894824a50db1f274ae4be6ba07308c1986b41d4351442dbe6770841f07"),
        vector(
            "empty optional",
            Optional.empty(),
            "56f19d0dc3f2e7d3d8fd25a4d80b4c5231ec82b018b5ad9d9717dd9445b7704d"),
        vector(
            "optional",
            Optional.of("a"),
            "dbbf8becb0421abb3dad4c9fe326bee927623564626a864930eed5236439e819"),
        vector(
            "optional int",
            OptionalInt.of(1),
            "79c6ff5747480d311445d2ead5db9a48e817a0b50c1ffa855fdb7c4e572e8b15"),
        vector(
            "array",
            new String[] {"a", null},
            "a04e9077d7e6fcda3e5c0827e3a55801f826e6e6b461c2889b8ef97360a1a3fa"),
        vector(
            "list",
            List.of("a", 1),
            "5a2e04ba9bb4ac436eef6524111b92f2c8e15a09e179e1649b7e1f77a234c922"),
        vector(
            "long list",
            numbers().toList(),
            "7a19239ae60597e87b2f2fc64c493d80f6751b1ad8115c64cb571db7f30a481a"),
        vector(
            "set",
            Set.of("a", "b", "c".repeat(50)),
            "5bd7b5fa6d46592305d7e666c251891288e116a45256c6122243f522b4a7c78c"),
        vector(
            "large set",
            numbers().collect(toSet()),
            "9e92682bf2389870fd80d4b6fe1819ba65f2becf40fecca8224c05dd46abec0f"),
        vector(
            "map",
            Map.of("a", 1, "b", List.of()),
            "a51eb5b96647c6d21c123bc5ff4ea6803645da467673c69fdfafc1091e43e857"),
        vector(
            "large map",
            numbers().collect(toMap(n -> n, n -> "v" + n)),
            "ad8ee3de39e088dd6558a0039b2978bde5a41674659f5d0ad081756e29ba1309"),
        vector(
            "entry",
            Map.entry("a", 1),
            "682917fb48ad8b33c335b43e266f22c30e49fbb8fce064147dd71a9c5a56aadf"),
        vector(
            "atomic",
            new AtomicLong(7),
            "8cd2a1c151cc501fabae055a91f2f5c0a953507f1aaf258df27c7023c17e54be"),
        vector(
            "JSON",
            Json.valueOf("{\"b\": [1.0, true, null], \"a\": \"x\"}"),
            "8c83df49b2ac5829ae3d8a938d053cb3b2c0befeb5cf8ff312fb68ab19e59fbb"),
        vector(
            "record",
            new Order("a", 2, 3L),
            "8f28744582d9e80d76ee97df4a55a620270628b14755b9621a38a874d67717f9"),
        vector(
            "bean",
            new Customer(),
            "1ac690a587ae46e17f759dd1572c261cc612e37ce99813d3b12c003e53e826be"),
        vector(
            "shared part",
            shared(),
            "f4e6b36e2791580643c572ba63be3c3e481dbb5f40db0d9a44704d610ba1833f"),
        vector(
            "cycle", cycle(), "0aeeb0ad0b1bd6d80cea1c9197fc75e58deffdaf65dfae0e0f62f17e06a77d53"),
        vector(
            "digest",
            new Digest(1, 2, 3, 4),
            "46d88e4507fee37264a9a3350377206a0562f1aacff4f7a9d7f4e8548fd7900d"));
  }

  private static Arguments vector(String kind, Object value, String hex) {
    return Arguments.of(kind, DigestAssertions.digest(value), hex);
  }

  private static Stream<Integer> numbers() {
    return IntStream.range(0, 1_000).boxed();
  }

  private static List<Object> shared() {
    List<Integer> part = numbers().toList();
    return List.of(part, part);
  }

  private static List<Object> cycle() {
    List<Object> outer = new ArrayList<>();
    List<Object> inner = new ArrayList<>(List.of("inner", outer));
    outer.addAll(List.of(inner, inner));
    return outer;
  }
}
