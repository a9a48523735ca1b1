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
  CHECK(cluster(clean + "d,nan,1\n").err == has("'nan' in column 'x' is not within"));
  CHECK(cluster("x;y\n1,250;3\n2,500;4\n").err == has("points.csv:2: '1,250' in column 'x'"));
  CHECK(cluster("x\n").err == has("there are no numbers"));
  CHECK(cluster("1\n1\n1\n").err == has("only 1 different points"));
  CHECK(cluster(clean, {"--columns", "z"}).err == has("there is no column 'z'"));
  CHECK(cluster(clean, {"-k", "0"}).status == 2);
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
