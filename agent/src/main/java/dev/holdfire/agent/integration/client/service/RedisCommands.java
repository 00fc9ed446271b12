package dev.holdfire.agent.integration.client.service;

import dev.holdfire.agent.engine.model.SendOutcome;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Redis commands do, and what their errors mean. A command that is not listed is a write. */
public final class RedisCommands {
  /** These change no data. Some change the connection, which a reconnect resets anyway. */
  private static final Set<String> READS =
      words(
          """
          ASKING AUTH COMMAND DBSIZE DISCARD ECHO HELLO INFO LASTSAVE MEMORY MONITOR MULTI OBJECT
          PING PUBSUB QUIT READONLY READWRITE ROLE SELECT TIME UNWATCH WAIT WAITAOF WATCH
          SUBSCRIBE PSUBSCRIBE SSUBSCRIBE UNSUBSCRIBE PUNSUBSCRIBE SUNSUBSCRIBE
          DUMP EXISTS EXPIRETIME KEYS PEXPIRETIME PTTL RANDOMKEY SCAN TOUCH TTL TYPE
          BITCOUNT BITPOS DIGEST GET GETBIT GETRANGE LCS MGET PFCOUNT STRALGO STRLEN SUBSTR
          HEXISTS HEXPIRETIME HGET HGETALL HKEYS HLEN HMGET HPEXPIRETIME HPTTL HRANDFIELD HSCAN
          HSTRLEN HTTL HVALS LINDEX LLEN LPOS LRANGE
          SCARD SDIFF SDIFFCARD SINTER SINTERCARD SISMEMBER SMEMBERS SMISMEMBER SRANDMEMBER SSCAN
          SUNION SUNIONCARD
          ZCARD ZCOUNT ZDIFF ZINTER ZINTERCARD ZLEXCOUNT ZMSCORE ZRANDMEMBER ZRANGE ZRANGEBYLEX
          ZRANGEBYSCORE ZRANK ZREVRANGE ZREVRANGEBYLEX ZREVRANGEBYSCORE ZREVRANK ZSCAN ZSCORE ZUNION
          GEODIST GEOHASH GEOPOS GEOSEARCH XINFO XLEN XPENDING XRANGE XREAD XREVRANGE
          ARCOUNT ARGET ARGETRANGE ARGREP ARINFO ARLASTITEMS ARLEN ARMGET ARSCAN
          VCARD VDIM VEMB VGETATTR VINFO VISMEMBER VLINKS VRANDMEMBER VSIM
          JSON.ARRINDEX JSON.ARRLEN JSON.GET JSON.MGET JSON.OBJKEYS JSON.OBJLEN JSON.STRLEN JSON.TYPE
          FT._LIST FT.AGGREGATE FT.ALIASLIST FT.DICTDUMP FT.EXPLAIN FT.HYBRID FT.INFO FT.SEARCH
          FT.SPELLCHECK FT.SUGGET FT.SUGLEN FT.SYNDUMP FT.TAGVALS
          BF.CARD BF.EXISTS BF.INFO BF.MEXISTS BF.SCANDUMP CF.COUNT CF.EXISTS CF.INFO CF.MEXISTS
          CF.SCANDUMP CMS.INFO CMS.QUERY TOPK.INFO TOPK.LIST TOPK.QUERY
          TDIGEST.BYRANK TDIGEST.BYREVRANK TDIGEST.CDF TDIGEST.INFO TDIGEST.MAX TDIGEST.MIN
          TDIGEST.QUANTILE TDIGEST.RANK TDIGEST.REVRANK TDIGEST.TRIMMED_MEAN
          TS.GET TS.INFO TS.MGET TS.MRANGE TS.MREVRANGE TS.QUERYINDEX TS.RANGE TS.REVRANGE
          """);

  private static final Map<String, Set<String>> READING_SUBCOMMANDS =
      Map.of(
          "ACL", words("CAT GETUSER LIST USERS WHOAMI"),
          "CLIENT", words("CACHING GETNAME ID INFO LIST SETINFO SETNAME TRACKING TRACKINGINFO"),
          "CLUSTER", words("COUNTKEYSINSLOT GETKEYSINSLOT INFO KEYSLOT MYID NODES SHARDS SLOTS"),
          "CONFIG", words("GET"),
          "FUNCTION", words("DUMP LIST STATS"),
          "SCRIPT", words("EXISTS LOAD"),
          "SENTINEL", words("GET-MASTER-ADDR-BY-NAME MASTER MASTERS REPLICAS SENTINELS SLAVES"),
          "SLOWLOG", words("GET LEN"));

  /** Reads, unless they have one of these options. */
  private static final Map<String, Set<String>> WRITING_OPTIONS =
      Map.of(
          "BITFIELD", words("SET INCRBY"),
          "GEORADIUS", words("STORE STOREDIST"),
          "GEORADIUSBYMEMBER", words("STORE STOREDIST"),
          "SORT", words("STORE"));

  private static final Set<String> NOT_RUN =
      words(
          """
          ASK BUSY CLUSTERDOWN EXECABORT LOADING MASTERDOWN MOVED NOAUTH NOREPLICAS NOSCRIPT
          TRYAGAIN
          """);

  /** A command is checked for these before it changes anything. So is each command of a script. */
  private static final Pattern FAILED_CHECK =
      Pattern.compile(
          "(OOM|READONLY|MISCONF|NOPERM|WRONGTYPE|CROSSSLOT|BUSYKEY|BUSYGROUP|NOGROUP) "
              + "|ERR (unknown command|wrong number of arguments|syntax error|no such key"
              + "|(hash )?value is not|invalid expire time|index out of range"
              + "|increment or decrement would overflow)");

  private static final Set<String> SCRIPTS = words("EVAL EVALSHA FCALL");

  /** An error that arises in a running script names that script. */
  private static final Pattern SCRIPT_NOT_RUN =
      Pattern.compile(
          "NOSCRIPT .*|(?!.*script:)((ASK|MOVED) \\d+ .*|(BUSY|LOADING) \\w+ is (busy|loading) .*"
              + "|(CLUSTERDOWN|MASTERDOWN|NOAUTH|NOREPLICAS) .*|TRYAGAIN Multiple keys .*)");

  private RedisCommands() {}

  /** Asks for the arguments, as Lettuce prints them, only where they matter. */
  public static boolean isRead(String name, Supplier<String> arguments) {
    Set<String> subcommands = READING_SUBCOMMANDS.get(name);
    if (subcommands != null) {
      return subcommands.contains(firstWord(arguments.get()));
    }
    Set<String> options = WRITING_OPTIONS.get(name);
    if (options != null) {
      return words(arguments.get().toUpperCase(Locale.ROOT)).stream().noneMatch(options::contains);
    }
    return READS.contains(name) || name.endsWith("_RO");
  }

  /** The error is null if the reply is none. */
  public static SendOutcome outcomeOfReply(String name, @Nullable String error) {
    if (error == null) {
      return SendOutcome.ANSWERED;
    } else if (NOT_RUN.contains(firstWord(error))) {
      // A script may give any text as its error, so only Redis's own words count for it.
      return !SCRIPTS.contains(name) || SCRIPT_NOT_RUN.matcher(error).matches()
          ? SendOutcome.TURNED_AWAY
          : SendOutcome.UNPROVEN;
    } else if (name.equals("EXEC")) {
      // After a reconnect, the commands before it ran outside any transaction.
      return SendOutcome.SERVER_ERROR;
    }
    // Redis does not undo what a script wrote before its error.
    return !SCRIPTS.contains(name) && FAILED_CHECK.matcher(error).lookingAt()
        ? SendOutcome.REJECTED
        : SendOutcome.UNPROVEN;
  }

  private static String firstWord(String text) {
    return text.split(" ", 2)[0].toUpperCase(Locale.ROOT);
  }

  private static Set<String> words(String text) {
    return Set.copyOf(List.of(text.strip().split("\\s+", -1)));
  }
}
