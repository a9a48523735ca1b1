// examples/kmeans, as a user runs it.
#include <random>

#include "tests/support/check.hpp"
#include "tests/support/process.hpp"

using test::has;

namespace {

test::finished cluster(const std::string& contents, std::vector<std::string> options = {"-k", "2"},
                       const std::vector<std::string>& environment = {}) {
  const test::scratch here;
  here.write("points.csv", contents);
  options.insert(options.begin(), {test::given("KMEANS"), "points.csv", "--labels", "labels.csv"});
  test::finished done = test::run(options, environment, here.path());
  if (done.status == 0) done.out += here.read("labels.csv");
  return done;
}

std::string centres_of(const test::finished& done) {
  const std::size_t start = done.out.find('\n');
  return done.status == 0 ? done.out.substr(start, done.out.find("line,") - start) : done.err;
}

const std::string clean = "name,x,y\na,1.5,10\nb,2.5,12\nc,100.25,-4\n";

}  // namespace

TEST_CASE("it finds the centres, and labels each line") {
  const test::finished done = cluster(clean);
  CHECK(done.out == has("       2            2           11\n"));
  CHECK(done.out == has("       1       100.25           -4\n"));
  CHECK((done.out.ends_with("2,1\n3,1\n4,2\n") || done.out.ends_with("2,2\n3,2\n4,1\n")));
  CHECK(done.err == "points.csv: column 'name' has no numbers, and is left out\n");
  CHECK(cluster(clean, {"-k", "1", "--columns", "Y"}).out == has("       3            6\n"));
}

TEST_CASE("files as people save them give the same centres") {
  std::string wide = "\xff\xfe";
  for (const char c : clean) wide += {c, '\0'};
  for (const std::string& saved : {
           wide,
           clean + "Total,104.25,18\n",
           std::string("name,x,y\n,-,-\na,1.5,10\nb,2.5,12\nname,x,y\nc,100.25,-4\n"),
           std::string("name,x,y\n-,m,m\na,1.5,10\nb,2.5,12\nc,100.25,-4\n"),
           std::string("\xef\xbb\xbfname,x,y\r\na,1.5,10\r\n\r\nb,2.5,12\r\nc,100.25,-4\r\n,,"),
           std::string("name;x;y\ra;1,5;10\rb;2,5;12\rc;100,25;-4"),
           std::string("name\tx\ty\na\t 1.5\t+10\nb\t2.5\t1.2E1\nc\t100.25\t-4\n"),
           std::string("A survey\n\nname,x,y,\n\"a,\nz\",\"1.5\",10,\nb,2.5,12,\nc,100.25,-4,\n"),
       }) {
    CHECK(centres_of(cluster(saved)) == centres_of(cluster(clean)));
  }
}

TEST_CASE("bad input is named") {
  CHECK(cluster(clean + "d,N/A,1\n").err ==
        has("points.csv:5: 'N/A' in column 'x' is not a plain number"));
  CHECK(cluster(clean + "\"two\nlines\",1,1\ne,1\n").err == has("points.csv:7: '' in column 'y'"));
  CHECK(cluster(clean + "d,nan,1\n").err == has("'nan' in column 'x' is not a plain number"));
  CHECK(cluster(clean + "d,1e200,1\n").err == has("'1e200' in column 'x' is not within"));
  CHECK(cluster(clean + "d,1,200,7\n").err == has("points.csv:5: it has more fields than line 1"));
  CHECK(cluster("x\n1,5\n2,25\n").err == has("points.csv:2: it has more fields than line 1"));
  CHECK(cluster("x;y\n1,250;3\n2,500;4\n").err == has("points.csv:2: '1,250' in column 'x'"));
  CHECK(cluster("x\n").err == has("there are no numbers"));
  CHECK(cluster("1\n1\n1\n").err == has("only 1 different points"));
  CHECK(cluster(clean, {"--columns", "z"}).err == has("there is no column 'z'"));
  CHECK(cluster(clean, {"-k", "0"}).status == 2);
}

TEST_CASE("a stray quote loses no row") {
  CHECK(cluster("x,y,note\n1,1,\n8,9,\"odd\" one\n50,50,\n51,50,\n").out.starts_with("4 points"));
  const std::string open = "x,y,note\n1,1,\"odd\n50,50,\n51,50,\n";
  CHECK(cluster(open).err == has("points.csv:2: the quote that starts '\"odd' is not closed"));
  CHECK(cluster(open, {"--quotes", "text"}).out.starts_with("3 points"));
}

TEST_CASE("numbers that name the columns are no point") {
  const std::string points = "Chad,4,2,3\nPeru,1.5,2,3\nJapan,20,11,12\n";
  for (const std::string names : {"country,2021,2022,2023\n", ",2023,2022,2021\n",
                                  "Output\ncountry,202101,202102,202103\n"}) {
    INFO(names);
    CHECK(cluster(names + points).out.starts_with("3 points"));
  }
  CHECK(cluster("2021,2022\n4,2\n1,7\n").out.starts_with("2 points"));
  for (const std::string names : {"dose,0.5,1,2\n", "store,17,4,12\n", "0,1,2,3\n"}) {
    INFO(names);
    CHECK(cluster(names + points).err == has("points.csv:1: this line could be a point, or name"));
    CHECK(cluster(names + points, {"--header", "1"}).out.starts_with("3 points"));
  }
  CHECK(cluster("0,1\n0.5,2\n1,0.25\n").err == has("points.csv:1: this line could be a point"));
  CHECK(cluster(points, {"--header", "0"}).out.starts_with("3 points"));
  for (const char* text : {"p1,1,2\np2,3,5\np10,4,4\n", "1,2,a\n3,5,b\n4,4,a\n", "1,2\n3,5\n4,4\n"})
    CHECK(cluster(text).out.starts_with("3 points"));
}

TEST_CASE("totals are no points, wherever they are") {
  const std::string west = "a,1,1\nb,2,1\n";
  const std::string east = "c,9,9\nd,8,9\n";
  const std::string names = "site,east,north\n";
  for (const std::string& rows :
       {west + "Subtotal,3,2\n" + east + "Total:,20,20\n", "TOTAL,20,20\n" + west + east,
        west + "West total,3,2\n" + east + "East total,17,18\nGrand Total,20,20\nAverage,5,5\n",
        west + "Итого,3,2\n" + east + "Summe,,20\n"}) {
    INFO(rows);
    CHECK(centres_of(cluster(names + rows)) == centres_of(cluster(names + west + east)));
  }
  // Named as one or adding up, but not both.
  for (const std::string last : {"Total Energies,7,3\n", "Yhteensä,20,20\n", ",20,20\n"}) {
    INFO(last);
    const std::string text = names + west + east + last;
    CHECK(cluster(text).err == has("points.csv:6: "));
    CHECK(cluster(text).err == has("give --totals drop"));
    CHECK(cluster(text, {"--totals", "drop"}).out.starts_with("4 points"));
    CHECK(cluster(text, {"--totals", "keep"}).out.starts_with("5 points"));
  }
  for (const char* text : {"x,y\n0,0\n0.5,100\n1,200\n1.5,300\n", "x,y\n1,1\n2,1\n3,2\n9,9\n",
                           "x,y,note\n1,1,\n1,1,total loss\n5,5,\n9,2,\n"}) {
    CHECK(cluster(text).out.starts_with("4 points"));
  }
}

TEST_CASE("values that floats cannot tell apart are clustered, and printed apart") {
  // Seconds and nanoseconds since 1970; and with an outlier.
  for (const std::string start : {"17000000", "17000000000000000"}) {
    std::string text = "t\n";
    for (const char* end : {"01", "03", "30", "32", "60", "62"}) text += start + end + "\n";
    const std::string out = cluster(text, {"-k", "3"}).out;
    for (const char* end : {"02\n", "31\n", "61\n"}) CHECK(out == has(" " + start + end));
  }
  CHECK(cluster("t\n0\n1700000001\n1700000003\n1700000060\n", {"-k", "3"}).out ==
        has(" 1700000002\n"));
  CHECK(cluster("x\n1e-30\n3e-30\n9e-29\n").out == has(" 2e-30\n"));
}

TEST_CASE("the labels do not replace the input") {
  const test::scratch here;
  here.write("p.csv", clean);
  CHECK(
      test::run({test::given("KMEANS"), "p.csv", "--labels", "./p.csv"}, {}, here.path()).status ==
      1);
  CHECK(here.read("p.csv") == clean);
}

TEST_CASE("every back end gives the same clusters") {
  std::mt19937_64 random(1);
  std::string many;
  // Whole numbers, whose sums are exact in any order.
  for (int i = 0; i < 3 * 5003; ++i)
    many += std::to_string(random() % 1000) + (i % 3 == 2 ? "\n" : ",");
  const auto with = [&](const std::string& lowering) {
    const test::finished done = cluster(
        many, {"-k", "5"},
        {"HWLOC_SYNTHETIC=pu:3", "EC_PREFER=by_centre." + lowering + ",each_point." + lowering});
    CHECK(done.out.substr(0, done.out.find('\n')) == has("rounds of by_centre." + lowering));
    return done.out.substr(done.out.find('\n'));
  };
  const std::string expected = with("serial");
  CHECK((with("threads") == expected));
  if (const char* device = std::getenv("NEEDS")) CHECK((with(device) == expected));
}
