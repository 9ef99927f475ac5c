from tools.bundle.building import main

main()
