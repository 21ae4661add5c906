// Sorts with Boost.Compute. Usage: boost_sort COUNT
#include <algorithm>
#include <cstdio>
#include <random>
#include <string>
#include <vector>

#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/container/vector.hpp>

namespace compute = boost::compute;

int main(int argc, char **argv) try {
    std::vector<int> numbers(std::stoul(argc == 2 ? argv[1] : ""));
    std::generate(numbers.begin(), numbers.end(), std::mt19937());

    compute::command_queue &queue = compute::system::default_queue();
    compute::vector<int> on_device(numbers.begin(), numbers.end(), queue);
    compute::sort(on_device.begin(), on_device.end(), queue);
    std::vector<int> sorted(numbers.size());
    compute::copy(on_device.begin(), on_device.end(), sorted.begin(), queue);

    std::sort(numbers.begin(), numbers.end());
    std::puts(sorted == numbers ? "ok sort" : "FAIL sort: it differs from std::sort");
    return sorted != numbers;
} catch (const std::exception &error) {
    std::printf("FAIL sort: %s\n", error.what());
    return 1;
}
